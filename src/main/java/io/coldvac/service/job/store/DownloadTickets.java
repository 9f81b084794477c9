package io.coldvac.service.job.store;

import static io.coldvac.service.job.store.JobRows.timestamp;

import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Lets a browser download without a token, which it cannot send when it follows a link. A ticket opens one path once,
 * so it is worthless by the time a log shows it. Tickets are in the store because the link may reach another replica.
 */
@Component
public final class DownloadTickets {
    public static final String PARAMETER = "ticket";
    public static final Duration LIFE = Duration.ofMinutes(1);

    private final JdbcClient jdbc;

    DownloadTickets(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public String issue(String path, Instant now) {
        jdbc.sql("delete from coldvac_ticket where expires_at <= ?")
                .param(timestamp(now))
                .update();
        String ticket = UUID.randomUUID().toString();
        jdbc.sql("insert into coldvac_ticket (hash, expires_at) values (?, ?)")
                .params(hash(ticket, path), timestamp(now.plus(LIFE)))
                .update();
        return ticket;
    }

    /** Uses the ticket up, and returns whether it was good for this path. */
    public boolean redeem(String ticket, String path, Instant now) {
        return jdbc.sql("delete from coldvac_ticket where hash = ? and expires_at > ?")
                        .params(hash(ticket, path), timestamp(now))
                        .update()
                == 1;
    }

    private static String hash(String ticket, String path) {
        return DigestUtils.sha256Hex(path + " " + ticket);
    }
}
