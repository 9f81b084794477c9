package io.coldvac.service.web.image;

import io.coldvac.service.web.body.QueryParameters;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Refuses a misspelt query parameter on an image route, before an upload or a download of hours goes without it. */
@Component
final class KnownParameters implements HandlerInterceptor, WebMvcConfigurer {
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns(ImageController.PATH + "/**");
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod route
                && route.getBeanType().getPackageName().equals(getClass().getPackageName())) {
            List<String> known = declaredBy(route.getMethod());
            for (String typed : request.getParameterMap().keySet()) {
                // Spring binds these by their exact names, and would pass over another spelling.
                QueryParameters.known(typed, known, UnaryOperator.identity());
            }
        }
        return true;
    }

    private static List<String> declaredBy(Method route) {
        return Stream.concat(
                        Arrays.stream(route.getAnnotationsByType(Parameter.class))
                                .map(Parameter::name),
                        Arrays.stream(route.getParameters())
                                .filter(argument -> argument.isAnnotationPresent(RequestParam.class))
                                .map(argument -> argument.getName()))
                .toList();
    }
}
