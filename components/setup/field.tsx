import { type ComponentProps, useId } from "react";

export function Field({ label, help, ...input }: { label: string; help: string } & ComponentProps<"input">) {
  const id = useId();
  return (
    <div className="flex flex-col gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <input
        id={id}
        aria-describedby={`${id}-help`}
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        className="field"
        {...input}
      />
      <p id={`${id}-help`} className="text-quiet text-xs">
        {help}
      </p>
    </div>
  );
}
