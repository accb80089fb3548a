export { PublicFrame as default } from "@/app/_ui";
