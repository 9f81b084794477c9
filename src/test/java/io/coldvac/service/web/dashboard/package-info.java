/** The dashboard and Swagger UI in headless Chromium, against the real service. Screenshots go to target/screenshots. */
@NullMarked
package io.coldvac.service.web.dashboard;

import org.jspecify.annotations.NullMarked;
