package io.coldvac.job.type;

import io.coldvac.job.JobContext;
import io.coldvac.job.JobOutcome;
import io.coldvac.job.JobProgress;
import io.coldvac.job.JobType;
import io.coldvac.storage.Storage;
import io.coldvac.storage.WorkControl;
import io.coldvac.verify.CheckProgress;
import io.coldvac.verify.CheckReport;
import io.coldvac.verify.CheckRequest;
import io.coldvac.verify.InspectResult;
import io.coldvac.verify.Inspector;
import io.coldvac.verify.Verifier;
import io.coldvac.verify.VerifyResult;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The two types that only read. */
@Configuration(proxyBeanMethods = false)
class CheckJobs {

    @Bean
    JobType verifyJob(Storage storage) {
        return new CheckJob("verify", (request, control, progress) -> {
            VerifyResult result = new Verifier(storage).run(request, control, progress);
            return new JobOutcome(
                    result,
                    CheckReport.render(result),
                    result.warnings(),
                    result.toFailure().stream().toList(),
                    false);
        });
    }

    @Bean
    JobType inspectJob(Storage storage) {
        return new CheckJob("inspect", (request, control, progress) -> {
            InspectResult result = new Inspector(storage).run(request, control, progress);
            return new JobOutcome(
                    InspectSummary.of(result), CheckReport.render(result), result.warnings(), result.failures(), false);
        });
    }

    private interface Check {
        JobOutcome run(CheckRequest request, WorkControl control, CheckProgress progress);
    }

    private record CheckJob(String name, Check check) implements JobType {
        @Override
        public JobOutcome run(JobContext context) {
            CheckProgress progress = new CheckProgress();
            context.showProgress(() -> new JobProgress(
                    progress.percent(),
                    progress.etaSeconds(),
                    progress.tablesTotal(),
                    progress.tablesDone(),
                    null,
                    List.of()));
            CheckRequest request = new CheckRequest(
                    context.image().location(),
                    context.database(),
                    context.tables(),
                    context.options().vacuum().scan(),
                    context.options().vacuum().ignoreInconsistency());
            return check.run(request, context.control(), progress);
        }
    }
}
