-- One row for each download link that has been handed out and not yet used.
create table coldvac_ticket (
    -- SHA-256 of the ticket and of the path that it opens.
    hash       varchar(64) primary key,
    expires_at timestamp with time zone not null
);
