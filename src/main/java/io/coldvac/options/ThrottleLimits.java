package io.coldvac.options;

/**
 * How fast a job or a whole service may go. Zero means no limit.
 *
 * @param costPerSecond in PostgreSQL's page costs: {@code costLimit} for each {@code costDelay}
 */
public record ThrottleLimits(double costPerSecond, long bytesPerSecond) {
    public static final ThrottleLimits NONE = new ThrottleLimits(0, 0);

    public ThrottleLimits {
        if (!(costPerSecond >= 0) || bytesPerSecond < 0) {
            throw new IllegalArgumentException("a throttle limit is negative");
        }
    }

    public boolean isLimited() {
        return costPerSecond > 0 || bytesPerSecond > 0;
    }
}
