package io.coldvac.service.web;

import io.coldvac.engine.error.Problem;
import java.io.IOException;
import java.io.PrintWriter;
import org.apache.catalina.Pipeline;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/** Replaces Tomcat's HTML error page, for what never reaches Spring MVC: a malformed URL, a filter that throws. */
@Component
final class ContainerProblems implements WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> {

    @Override
    public void customize(ConfigurableTomcatWebServerFactory factory) {
        factory.addContextCustomizers(context -> {
            // The valve that is added last is the first to see the reply.
            Pipeline pipeline = ((StandardHost) context.getParent()).getPipeline();
            pipeline.addValve(new ProblemValve());
        });
    }

    private static final class ProblemValve extends ErrorReportValve {
        @Override
        protected void report(Request request, Response response, @Nullable Throwable failure) {
            int status = response.getStatus();
            if (status < 400 || response.getContentWritten() > 0 || !response.setErrorReported()) {
                return;
            }
            Problem problem = Problems.ofStatus(
                    status, detail(status, failure == null ? response.getMessage() : failure.getMessage()));
            if (status == 400) {
                problem = ImageNames.objectionTo(request).map(Problem::of).orElse(problem);
            }
            try {
                response.setContentType("application/problem+json");
                PrintWriter body = response.getReporter();
                if (body != null) {
                    // Escaped, because the writer's character set is not ours to choose.
                    body.write(JsonMapper.shared()
                            .writer()
                            .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                            .writeValueAsString(problem));
                    response.finishResponse();
                }
            } catch (IOException clientGone) {
                getContainer().getLogger().debug("Could not send a problem document", clientGone);
            }
        }

        private static String detail(int status, @Nullable String reason) {
            if (status == 500) {
                return "coldvac stopped on an internal error. Please report it, with the log.";
            }
            String because = StringUtils.hasText(reason) ? " (" + reason.strip() + ")" : "";
            return "The request was refused" + because
                    + ". Check its method and headers, and that its URL is percent-encoded.";
        }
    }
}
