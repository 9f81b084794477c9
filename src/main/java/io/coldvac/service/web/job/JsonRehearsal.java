package io.coldvac.service.web.job;

import io.coldvac.engine.options.OptionParser;
import io.coldvac.service.job.JobTypes;
import io.coldvac.service.job.queue.Rehearsal;
import io.coldvac.service.web.body.JsonText;
import io.coldvac.service.web.body.RecordBinder;
import java.nio.charset.StandardCharsets;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Reads the body of a submission, and writes the replies that its client gets while it polls and at the end. */
@Component
final class JsonRehearsal implements Rehearsal {
    private static final byte[] REQUEST = JobExamples.VACUUM.getBytes(StandardCharsets.UTF_8);

    private final JobTypes types;
    private final JsonMapper json;

    JsonRehearsal(JobTypes types, JsonMapper json) {
        this.types = types;
        this.json = json;
    }

    @Override
    public void rehearse(Sample sample) {
        JobRequest request = RecordBinder.bind(JsonText.parse(REQUEST, null), JobRequest.class);
        OptionParser.parse(request.toSubmission(types, null).options());
        json.writeValueAsBytes(JobView.of(sample.job(), sample.progress(), null));
        json.writeValueAsBytes(JobView.of(sample.job(), sample.progress(), "{}"));
    }
}
