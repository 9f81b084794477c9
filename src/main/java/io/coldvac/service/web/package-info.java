/**
 * HTTP. Controllers translate between requests and the packages below, and decide nothing themselves. Whatever goes
 * wrong leaves as an RFC 9457 problem document with a stable {@code code}, through {@code ProblemHandler}.
 */
@NullMarked
package io.coldvac.service.web;

import org.jspecify.annotations.NullMarked;
