import type { ReactNode } from "react";
import { Button, Callout, ErrorMessage, type Option, Options, Select } from "@/app/_ui";
import { type Choices, type Mapping, type Question, SEPARATORS } from "@/lib/import/browser";
import { capitalised } from "@/lib/platform/words";

export type Choose = (choice: keyof Choices, value: string) => void;

/** Another sheet or separator has other columns, so what was chosen of the last one is dropped. */
export function withChoice(choices: Choices, choice: keyof Choices, value: string): Choices {
  if (choice === "sheet") return { sheet: value };
  return { ...(choice === "separator" ? { sheet: choices.sheet } : choices), [choice]: value };
}

export function columnOptions({ columns }: Pick<Mapping, "columns">): Option[] {
  return columns.map(({ letter, header, examples }) => [letter, `${letter}: ${header || examples[0] || "empty"}`]);
}

export const SEPARATOR_OPTIONS: Option[] = SEPARATORS.map((name) => [name, capitalised(name)]);

interface ChoiceSelectProps {
  label: string;
  choice: keyof Choices;
  value: string;
  options: Option[];
  hint?: ReactNode;
  choose: Choose;
}

export function ChoiceSelect({ choice, options, choose, ...field }: ChoiceSelectProps): ReactNode {
  return (
    <Select {...field} onChange={({ target }) => choose(choice, target.value)}>
      <Options items={options} />
    </Select>
  );
}

interface QuestionsProps {
  questions: Question[];
  /** What the fields show for the choices that are not made yet, so that it can be confirmed as it is. */
  guesses: Choices;
  choose: Choose;
}

export function Questions({ questions, guesses, choose }: QuestionsProps): ReactNode {
  return questions.map(({ choice, message }) => {
    if (choice === "file") return <ErrorMessage key={message} error={message} />;
    const guess = choice === "host" ? undefined : guesses[choice];
    const confirm = choice !== "host" && guess && (
      <Button size="sm" onClick={() => choose(choice, guess)}>
        Keep as shown
      </Button>
    );
    return (
      <Callout key={message} tone="warn" role="alert" actions={confirm}>
        {message} Choose below.
      </Callout>
    );
  });
}
