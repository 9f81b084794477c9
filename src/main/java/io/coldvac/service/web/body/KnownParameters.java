package io.coldvac.service.web.body;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Suggestions;
import io.coldvac.engine.options.Spelling;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/** Refuses a query parameter that its route does not declare, before the route does anything without it. */
final class KnownParameters implements HandlerInterceptor {
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod route) {
            request.getParameterMap().keySet().forEach(typed -> check(typed, route.getMethod()));
        }
        return true;
    }

    private static void check(String typed, Method route) {
        // Spring binds arguments by their exact names, and would pass over another spelling.
        List<String> bound = Arrays.stream(route.getParameters())
                .filter(argument -> argument.isAnnotationPresent(RequestParam.class))
                .map(argument -> argument.getName())
                .toList();
        List<String> read = AnnotatedElementUtils.findMergedRepeatableAnnotations(route, Parameter.class).stream()
                .map(Parameter::name)
                .toList();
        if (!bound.contains(typed) && read.stream().map(Spelling::fold).noneMatch(Spelling.fold(typed)::equals)) {
            List<String> names = Stream.concat(read.stream(), bound.stream()).toList();
            throw new ColdvacException(
                    ErrorCode.UNKNOWN_FIELD,
                    "Unknown query parameter \"" + typed + "\"." + Suggestions.didYouMean(typed, names)
                            + " This route takes " + (names.isEmpty() ? "none" : String.join(", ", names)) + ".");
        }
    }
}
