-- One row for each image with an autovacuum policy, and the row '*' for the policy that new images get.
create table coldvac_policy (
    image_id     varchar(64) primary key,
    image        varchar(255) not null,
    policy       text not null,
    -- Names the run that is due next. It is the idempotency key of that run's job.
    turn         varchar(36) not null,
    next_run_at  timestamp with time zone,
    last_job_id  varchar(36),
    last_refusal text
);
create index coldvac_policy_by_due on coldvac_policy (next_run_at);
