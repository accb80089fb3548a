import { JPG } from "image-size/types/jpg";
import { PNG } from "image-size/types/png";
import type { Context } from "@/lib/context";
import type { Logo } from "@/lib/generated/prisma/client";
import { invalid } from "@/lib/platform/errors";
import { LOGO_RULE, MAX_LOGO_PIXELS } from "./limits";

export type Image = Pick<Logo, "type" | "bytes" | "width" | "height">;
export type LogoOwner = { teamId: string } | { clientId: string };

/** Every mail client shows these two, and neither can hold a script, as SVG can. */
const FORMATS = { "image/png": PNG, "image/jpeg": JPG };

function measure(bytes: Uint8Array): Omit<Image, "bytes"> | null {
  try {
    for (const [type, format] of Object.entries(FORMATS)) {
      if (!format.validate(bytes)) continue;
      const { width, height, orientation = 1 } = format.calculate(bytes);
      return orientation > 4 ? { type, width: height, height: width } : { type, width, height };
    }
  } catch {
    // It begins like an image, and is cut short or damaged.
  }
  return null;
}

/** Its type is read from its bytes, never from its name or from what its sender says. */
function readImage(given: Uint8Array): Image {
  // A copy, since the library reads past the end of a view into a larger buffer.
  const bytes = new Uint8Array(given);
  const image = measure(bytes);
  if (!image?.width || !image.height) throw invalid(`This file is not a PNG or JPEG image. ${LOGO_RULE}`);
  if (Math.max(image.width, image.height) > MAX_LOGO_PIXELS) {
    throw invalid(`This image is ${image.width} by ${image.height} pixels. ${LOGO_RULE}`);
  }
  return { ...image, bytes };
}

export async function saveLogo(ctx: Context, owner: LogoOwner, bytes: Uint8Array): Promise<void> {
  const data = { ...owner, ...readImage(bytes) };
  await ctx.db.$transaction(async (tx) => {
    await tx.logo.deleteMany({ where: owner });
    await tx.logo.createMany({ data, skipDuplicates: true });
  });
}

export async function deleteLogo(ctx: Context, owner: LogoOwner): Promise<void> {
  await ctx.db.logo.deleteMany({ where: owner });
}

export function logoOf(ctx: Context, owner: LogoOwner): Promise<Logo | null> {
  return ctx.db.logo.findUnique({ where: owner });
}
