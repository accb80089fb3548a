import type { ReactNode } from "react";
import type { Option } from "@/app/_ui";
import type { UrlsPreview } from "@/lib/import";
import type { Choices } from "@/lib/import/read";
import { ChoiceSelect, type Choose, columnOptions, Questions, SEPARATOR_OPTIONS } from "./choice-select";

const DECIMAL_OPTIONS: Option[] = [
  ["point", "Point, as in 1,234.5"],
  ["comma", "Comma, as in 1.234,5"],
];

interface MappingFieldsProps {
  preview: Pick<UrlsPreview, "mapping" | "questions">;
  choices: Choices;
  choose: Choose;
  /** Further fields. */
  children?: ReactNode;
}

export function MappingFields({
  preview: { mapping, questions },
  choices,
  choose,
  children,
}: MappingFieldsProps): ReactNode {
  const { sheets, numberReading: reading, hostColumn } = mapping;
  const detected = {
    sheet: mapping.sheet,
    separator: mapping.separator ?? "",
    urlColumn: mapping.urlColumn,
    clicksColumn: mapping.clicksColumn ?? "none",
    decimal: reading?.decimal ?? "",
  };
  const field = (choice: keyof Choices): { choice: keyof Choices; value: string; choose: Choose } => ({
    choice,
    value: choices[choice] ?? detected[choice],
    choose,
  });
  const examples = (letter: string | null): ReactNode => (
    <span className="block truncate">
      {mapping.columns.find((column) => column.letter === letter)?.examples.join(" · ")}
    </span>
  );
  const guesses = Object.fromEntries(Object.entries(detected).filter(([choice]) => !(choice in choices)));
  const columns = columnOptions(mapping);
  return (
    <>
      <Questions questions={questions} guesses={guesses} choose={choose} />
      <div className="grid gap-4 sm:grid-cols-2 xl:grid-cols-4">
        {sheets.length > 1 && (
          <ChoiceSelect label="Sheet" options={sheets.map((name) => [name, name])} {...field("sheet")} />
        )}
        <ChoiceSelect label="URL column" options={columns} hint={examples(mapping.urlColumn)} {...field("urlColumn")} />
        <ChoiceSelect
          label="Clicks column"
          options={[["none", "None"], ...columns]}
          hint={examples(mapping.clicksColumn)}
          {...field("clicksColumn")}
        />
        {mapping.separator && <ChoiceSelect label="Separator" options={SEPARATOR_OPTIONS} {...field("separator")} />}
        {reading && (
          <ChoiceSelect
            label="Decimal mark"
            options={DECIMAL_OPTIONS}
            hint={`${reading.text} is read as ${reading.value}.`}
            {...field("decimal")}
          />
        )}
        {children}
      </div>
      {hostColumn && <p className="text-muted">Each path takes its host from column {hostColumn}.</p>}
    </>
  );
}
