import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ApiForm, type PageProps, SubmitButton } from "@/app/_ui";
import { pageContext } from "@/lib/context";
import { subscriptionOf } from "@/lib/notify";
import { Intro } from "../../intro";
import { orRefusal } from "../../or-refusal";

export const metadata: Metadata = { title: "Unsubscribe", referrer: "no-referrer" };

export default async function UnsubscribePage({ params }: PageProps<"token">): Promise<ReactNode> {
  const { token } = await params;
  const subscription = await orRefusal(subscriptionOf(pageContext(), token));
  if (typeof subscription === "string") return <Intro title="This link no longer works">{subscription}</Intro>;
  const { address, teamName, subscribed, removed } = subscription;
  return (
    <>
      <Intro title={subscribed ? "Stop these alerts?" : "You are unsubscribed"}>
        {address} {subscribed && !removed ? "gets" : "gets no more"} robots.txt alerts from {teamName}.
        {subscribed && removed && " Unsubscribing keeps it so if they add the address again."}
      </Intro>
      <ApiForm method={subscribed ? "POST" : "DELETE"} path={`/unsubscribe/${token}`}>
        <SubmitButton variant={subscribed ? "primary" : "secondary"} className="w-full">
          {subscribed ? "Unsubscribe" : "Subscribe again"}
        </SubmitButton>
      </ApiForm>
    </>
  );
}
