import { ActionForm, casePath } from "#components/action-form.tsx";

export function MessageForm({ caseId }: { caseId: number }) {
  return (
    <ActionForm
      to={`cases/${caseId}/message`}
      back={casePath(caseId)}
      className="flex flex-col gap-2 border-t pt-3"
    >
      <label className="flex flex-col gap-1">
        <span className="text-quiet text-xs">Message the author</span>
        <textarea aria-keyshortcuts="m" name="body" required maxLength={20_000} rows={2} className="field" />
      </label>
      <div className="flex items-center justify-between gap-3">
        <p className="text-quiet text-xs">It stands as an instruction. The author may answer on GitHub.</p>
        <button type="submit" className="button">
          Send
        </button>
      </div>
    </ActionForm>
  );
}
