CREATE TABLE "candidates" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "candidates_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"case_id" bigint NOT NULL,
	"patch" "bytea" NOT NULL,
	"files" json NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "cases" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "cases_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"repository_id" bigint NOT NULL,
	"subject" integer NOT NULL,
	"track" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"due_at" timestamp with time zone,
	"fence" integer DEFAULT 0 NOT NULL,
	"lease_holder" integer,
	"lease_until" timestamp with time zone,
	"pokes" integer DEFAULT 0 NOT NULL,
	"work" json DEFAULT '{}'::json NOT NULL,
	"failures" integer DEFAULT 0 NOT NULL,
	"last_error" text,
	"announced" text,
	"title" text DEFAULT '' NOT NULL,
	"issue" integer,
	"pull_request" integer,
	"head" text,
	"target" text,
	"goal" text,
	"status" text DEFAULT 'triaging' NOT NULL,
	"group" text DEFAULT 'working' NOT NULL,
	"verdict" text,
	"unmet" text,
	"listed" boolean DEFAULT false NOT NULL,
	"status_since" timestamp with time zone DEFAULT now() NOT NULL,
	"need" text,
	"need_id" bigint,
	"approved_at" timestamp with time zone,
	"reproduced_at" timestamp with time zone,
	"proven_at" timestamp with time zone,
	"merged_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "checkpoints" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "checkpoints_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"case_id" bigint NOT NULL,
	"origin_id" bigint NOT NULL,
	"tree" text NOT NULL,
	"patch" "bytea" NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "deliveries" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "deliveries_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"guid" text NOT NULL,
	"event" text NOT NULL,
	"repository_id" bigint,
	"body" "bytea" NOT NULL,
	"received_at" timestamp with time zone DEFAULT now() NOT NULL,
	"due_at" timestamp with time zone DEFAULT now(),
	"attempts" integer DEFAULT 0 NOT NULL,
	"outcome" text,
	CONSTRAINT "deliveries_guid_unique" UNIQUE("guid")
);
--> statement-breakpoint
CREATE TABLE "events" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "events_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"case_id" bigint NOT NULL,
	"key" text,
	"data" json NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "intents" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "intents_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"case_id" bigint NOT NULL,
	"key" text NOT NULL,
	"slot" text,
	"write" json NOT NULL,
	"untrusted" json NOT NULL,
	"state" text DEFAULT 'pending' NOT NULL,
	"first_claimed_at" timestamp with time zone,
	"error" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "ledger" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "ledger_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"repository_id" bigint NOT NULL,
	"case_id" bigint,
	"purpose" text NOT NULL,
	"model" text,
	"input_tokens" integer DEFAULT 0 NOT NULL,
	"cache_read_tokens" integer DEFAULT 0 NOT NULL,
	"cache_write_tokens" integer DEFAULT 0 NOT NULL,
	"output_tokens" integer DEFAULT 0 NOT NULL,
	"reasoning_tokens" integer DEFAULT 0 NOT NULL,
	"usd" double precision NOT NULL,
	"estimated" boolean NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "marks" (
	"name" text PRIMARY KEY NOT NULL,
	"at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "messages" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "messages_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"case_id" bigint NOT NULL,
	"run_id" bigint NOT NULL,
	"message" json NOT NULL,
	"event_id" bigint,
	"mark" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "repositories" (
	"id" bigint PRIMARY KEY NOT NULL,
	"installation_id" bigint NOT NULL,
	"owner" text NOT NULL,
	"name" text NOT NULL,
	"is_private" boolean NOT NULL,
	"default_branch" text NOT NULL,
	"clone_url" text NOT NULL,
	"app_slug" text NOT NULL,
	"settings" "bytea" NOT NULL,
	"valid_settings" "bytea" DEFAULT '' NOT NULL,
	"dry_run" boolean NOT NULL,
	"paused_by" text,
	"turn_at" timestamp with time zone,
	"removed" boolean DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE TABLE "audit" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "audit_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"by" text NOT NULL,
	"account_id" bigint,
	"via" text NOT NULL,
	"words" text NOT NULL,
	"repository_id" bigint,
	"case_id" bigint,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "spending" (
	"repository_id" bigint NOT NULL,
	"day" date NOT NULL,
	"purpose" text NOT NULL,
	"model" text NOT NULL,
	"calls" bigint DEFAULT 0 NOT NULL,
	"input_tokens" bigint DEFAULT 0 NOT NULL,
	"cache_read_tokens" bigint DEFAULT 0 NOT NULL,
	"cache_write_tokens" bigint DEFAULT 0 NOT NULL,
	"output_tokens" bigint DEFAULT 0 NOT NULL,
	"usd" double precision NOT NULL,
	"estimated_calls" bigint DEFAULT 0 NOT NULL,
	CONSTRAINT "spending_repository_id_day_purpose_model_pk" PRIMARY KEY("repository_id","day","purpose","model")
);
--> statement-breakpoint
CREATE TABLE "tokens" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "tokens_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"hash" text NOT NULL,
	"name" text NOT NULL,
	"login" text NOT NULL,
	"account_id" bigint NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"used_at" timestamp with time zone,
	CONSTRAINT "tokens_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "histories" (
	"repository_id" bigint PRIMARY KEY NOT NULL,
	"due_at" timestamp with time zone DEFAULT now(),
	"busy_until" timestamp with time zone,
	"failures" integer DEFAULT 0 NOT NULL,
	"last_error" text,
	"is_stale" boolean DEFAULT true NOT NULL,
	"imported_until" text,
	"pass" json,
	"has_new_labels" boolean DEFAULT true NOT NULL,
	"lesson" "bytea",
	"learned_at" timestamp with time zone,
	"examples" integer DEFAULT 0 NOT NULL,
	"label_kinds" json DEFAULT '[]'::json NOT NULL,
	"version" integer DEFAULT 0 NOT NULL,
	"backlog" json,
	"applied_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "past_issues" (
	"repository_id" bigint NOT NULL,
	"number" integer NOT NULL,
	"title" text NOT NULL,
	"body" text NOT NULL,
	"author" text NOT NULL,
	"created_at" text NOT NULL,
	"state" text NOT NULL,
	"fixed_by" text,
	"labels" text[] DEFAULT '{}' NOT NULL,
	"bot_labels" text[] DEFAULT '{}' NOT NULL,
	"guessed" text[] DEFAULT '{}' NOT NULL,
	"rejected" text[] DEFAULT '{}' NOT NULL,
	"terms" "bytea",
	"version" integer,
	CONSTRAINT "past_issues_repository_id_number_pk" PRIMARY KEY("repository_id","number")
);
--> statement-breakpoint
CREATE TABLE "proposals" (
	"repository_id" bigint NOT NULL,
	"number" integer NOT NULL,
	"triage" json NOT NULL,
	"labelling" json NOT NULL,
	"shelf" text NOT NULL,
	"is_work" boolean NOT NULL,
	"is_by_model" boolean NOT NULL,
	"state" text NOT NULL,
	CONSTRAINT "proposals_repository_id_number_pk" PRIMARY KEY("repository_id","number")
);
--> statement-breakpoint
CREATE TABLE "sandbox_records" (
	"key" text PRIMARY KEY NOT NULL,
	"value" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "setup" (
	"is_only_row" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"step" text NOT NULL,
	"key_hash" text NOT NULL,
	"session_hash" text NOT NULL,
	"sealed" text
);
--> statement-breakpoint
ALTER TABLE "candidates" ADD CONSTRAINT "candidates_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "cases" ADD CONSTRAINT "cases_repository_id_repositories_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repositories"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "checkpoints" ADD CONSTRAINT "checkpoints_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "events" ADD CONSTRAINT "events_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "intents" ADD CONSTRAINT "intents_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ledger" ADD CONSTRAINT "ledger_repository_id_repositories_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repositories"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ledger" ADD CONSTRAINT "ledger_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "messages" ADD CONSTRAINT "messages_case_id_cases_id_fk" FOREIGN KEY ("case_id") REFERENCES "public"."cases"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "spending" ADD CONSTRAINT "spending_repository_id_repositories_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repositories"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "histories" ADD CONSTRAINT "histories_repository_id_repositories_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repositories"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "past_issues" ADD CONSTRAINT "past_issues_repository_id_repositories_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repositories"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_repository_id_repositories_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repositories"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "candidates_case_id_index" ON "candidates" USING btree ("case_id");--> statement-breakpoint
CREATE UNIQUE INDEX "cases_repository_id_subject_track_index" ON "cases" USING btree ("repository_id","subject","track");--> statement-breakpoint
CREATE INDEX "cases_repository_id_pull_request_index" ON "cases" USING btree ("repository_id","pull_request");--> statement-breakpoint
CREATE INDEX "cases_repository_id_head_index" ON "cases" USING btree ("repository_id","head");--> statement-breakpoint
CREATE INDEX "cases_due_at_index" ON "cases" USING btree ("due_at") WHERE "cases"."due_at" is not null;--> statement-breakpoint
CREATE INDEX "cases_group_status_since_id_index" ON "cases" USING btree ("group","status_since","id");--> statement-breakpoint
CREATE INDEX "cases_repository_id_group_status_since_id_index" ON "cases" USING btree ("repository_id","group","status_since","id");--> statement-breakpoint
CREATE INDEX "cases_need_status_since_id_index" ON "cases" USING btree ("need","status_since","id") WHERE "cases"."need" is not null;--> statement-breakpoint
CREATE INDEX "cases_proven_at_repository_id_index" ON "cases" USING btree ("proven_at","repository_id") WHERE "cases"."proven_at" is not null;--> statement-breakpoint
CREATE INDEX "checkpoints_case_id_origin_id_id_index" ON "checkpoints" USING btree ("case_id","origin_id","id");--> statement-breakpoint
CREATE INDEX "deliveries_due_at_index" ON "deliveries" USING btree ("due_at") WHERE "deliveries"."due_at" is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "events_case_id_key_index" ON "events" USING btree ("case_id","key");--> statement-breakpoint
CREATE UNIQUE INDEX "intents_case_id_key_index" ON "intents" USING btree ("case_id","key");--> statement-breakpoint
CREATE INDEX "ledger_case_id_index" ON "ledger" USING btree ("case_id");--> statement-breakpoint
CREATE INDEX "ledger_repository_id_created_at_index" ON "ledger" USING btree ("repository_id","created_at");--> statement-breakpoint
CREATE INDEX "messages_case_id_run_id_id_index" ON "messages" USING btree ("case_id","run_id","id");--> statement-breakpoint
CREATE INDEX "messages_case_id_id_index" ON "messages" USING btree ("case_id","id");--> statement-breakpoint
CREATE INDEX "audit_repository_id_id_index" ON "audit" USING btree ("repository_id","id");--> statement-breakpoint
CREATE INDEX "tokens_account_id_index" ON "tokens" USING btree ("account_id");--> statement-breakpoint
CREATE INDEX "past_issues_repository_id_version_number_index" ON "past_issues" USING btree ("repository_id","version","number");--> statement-breakpoint
CREATE INDEX "proposals_repository_id_state_shelf_number_index" ON "proposals" USING btree ("repository_id","state","shelf","number");