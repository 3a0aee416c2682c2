import { type DocumentNode, Kind, parse, visit } from "graphql";

/** Listed, because some of Linear's queries act (`pushSubscriptionTest`) and others return sign-in data. */
const ROOTS = `__schema __type __typename attachment attachments attachmentsForURL comment comments customView
  customViews cycle cycles document documents initiative initiatives issue issueLabel issueLabels
  issuePriorityValues issueRelation issueRelations issueVcsBranchSearch issues organization project
  projectMilestone projectMilestones projectUpdate projectUpdates projects release releases
  searchDocuments searchIssues searchProjects team teams user users viewer workflowState workflowStates`.split(
  /\s+/,
);

/** Settings and configurations are free-form JSON, whose keys a guard on field names cannot see. */
const SECRET =
  /token|secret|passw|credential|(api|access|private|encryption|signing)_?key|hash|invite|webhook|oauth|integration|intake|import|identityprovider|session|settings|configuration|servicemetadata/i;

/** Why a GraphQL document may not be sent as a read, or undefined if it may. */
export function refuseQuery(source: string): string | undefined {
  let document: DocumentNode;
  try {
    document = parse(source, { maxTokens: 2000 });
  } catch (error) {
    return `The document does not parse. ${error instanceof Error ? error.message : error}`;
  }

  const definitions = document.definitions.filter(({ kind }) => kind !== Kind.FRAGMENT_DEFINITION);
  const queries = definitions.filter((node) => node.kind === Kind.OPERATION_DEFINITION);
  const other = queries.find(({ operation }) => operation !== "query");
  if (other) return `A ${other.operation} is not a read. Use one of the listed writes.`;
  if (!queries[0] || definitions.length > 1) return "The document must hold exactly one query.";

  for (const root of queries[0].selectionSet.selections) {
    if (root.kind !== Kind.FIELD) return "Name the top-level fields directly, not through a fragment.";
    if (!ROOTS.includes(root.name.value))
      return `A query cannot start at "${root.name.value}". Use one of: ${ROOTS.join(", ")}.`;
  }

  const fields: string[] = [];
  visit(document, { Field: ({ name }) => void fields.push(name.value) });
  const secret = fields.find((field) => SECRET.test(field));
  return secret && `The field "${secret}" could return a token or a secret. Leave it out.`;
}
