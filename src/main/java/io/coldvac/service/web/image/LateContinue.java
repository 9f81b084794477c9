package io.coldvac.service.web.image;

import org.apache.catalina.connector.Connector;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.stereotype.Component;

/** Holds back "100 Continue" until a body is read, so that curl sends nothing of an upload that is refused at sight. */
@Component
final class LateContinue implements TomcatConnectorCustomizer {
    @Override
    public void customize(Connector connector) {
        connector.setProperty("continueResponseTiming", "onRead");
    }
}
