import { buildSchema } from "graphql";

/** The part of Linear's schema that the connector uses, under Linear's own names. */
export const schema = buildSchema(`
  type Query {
    viewer: User!
    organization: Organization!
    teams(filter: TeamFilter, first: Int, after: String): TeamConnection!
    issue(id: String!): Issue!
    issues(
      filter: IssueFilter, orderBy: PaginationOrderBy, includeArchived: Boolean, first: Int, after: String
    ): IssueConnection!
    searchIssues(term: String!, first: Int, after: String): IssueConnection!
    comments(filter: CommentFilter, includeArchived: Boolean): CommentConnection!
  }
  type Mutation {
    issueCreate(input: IssueCreateInput!): IssuePayload!
    issueUpdate(id: String!, input: IssueUpdateInput!): IssuePayload!
    commentCreate(input: CommentCreateInput!): CommentPayload!
  }

  type User { id: ID!, name: String! }
  type Organization { name: String!, urlKey: String! }
  type Team { id: ID!, key: String!, name: String!, states(first: Int): WorkflowStateConnection! }
  type WorkflowState { id: ID!, name: String! }
  type IssueLabel { name: String! }
  type Comment { id: ID!, body: String!, url: String!, createdAt: String!, user: User }
  type Issue {
    id: ID!, identifier: String!, url: String!, updatedAt: String!
    title: String!, description: String, priority: Float!
    state: WorkflowState!, team: Team!, assignee: User, labels: IssueLabelConnection!
    comments(first: Int, after: String): CommentConnection!
  }
  type IssuePayload { issue: Issue }
  type CommentPayload { comment: Comment! }

  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  ${["Team", "WorkflowState", "IssueLabel", "Comment", "Issue"]
    .map((type) => `type ${type}Connection { nodes: [${type}!]!, pageInfo: PageInfo! }`)
    .join("\n")}

  enum PaginationOrderBy { createdAt, updatedAt }
  input IDComparator { eq: ID }
  input StringComparator { eqIgnoreCase: String }
  input BooleanComparator { eq: Boolean }
  input TeamFilter { key: StringComparator }
  input WorkflowStateFilter { name: StringComparator }
  input NullableUserFilter { isMe: BooleanComparator }
  input CommentFilter { id: IDComparator }
  input IssueFilter { id: IDComparator, team: TeamFilter, state: WorkflowStateFilter, assignee: NullableUserFilter }
  input IssueCreateInput { id: String, teamId: String!, title: String, description: String, priority: Int }
  input IssueUpdateInput { title: String, description: String, priority: Int, stateId: String }
  input CommentCreateInput { id: String, issueId: String, body: String }
`);
