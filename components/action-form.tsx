import type { ReactNode } from "react";

type Props = {
  /** The route under `/api/ops/`. */
  to: string;
  /** What the page showed, so that the action is refused if that has changed. */
  shown?: Record<string, string | number>;
  /** The page that a browser without scripts returns to. */
  back: string;
  id?: string;
  className?: string;
  children: ReactNode;
};

export const casePath = (caseId: number) => `/console/cases/${caseId}`;

export function ActionForm({ to, shown = {}, back, children, ...rest }: Props) {
  return (
    <form method="post" action={`/api/ops/${to}?${new URLSearchParams({ back })}`} {...rest}>
      {Object.entries(shown).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      {children}
    </form>
  );
}

type ButtonProps = Omit<Props, "className"> & {
  isPrimary?: boolean | undefined;
  /** The key that presses it. */
  shortcut?: string;
  title?: string;
};

export function ActionButton({ isPrimary, shortcut, title, children, ...form }: ButtonProps) {
  return (
    <ActionForm {...form}>
      <button
        type="submit"
        title={title}
        aria-keyshortcuts={shortcut}
        className={isPrimary ? "button button-primary" : "button"}
      >
        {children}
      </button>
    </ActionForm>
  );
}
