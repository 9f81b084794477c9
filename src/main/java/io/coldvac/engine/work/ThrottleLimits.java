package io.coldvac.engine.work;

/**
 * How fast a job or a whole service may go. Zero means no limit.
 *
 * @param costPerSecond in PostgreSQL's page costs: {@code costLimit} for each {@code costDelay}
 */
public record ThrottleLimits(double costPerSecond, long bytesPerSecond) {
    public static final ThrottleLimits NONE = new ThrottleLimits(0, 0);

    private static final int PAGE_READ_COST = 2;
    private static final int PAGE_DIRTY_COST = 20;

    public ThrottleLimits {
        if (!(costPerSecond >= 0) || bytesPerSecond < 0) {
            throw new IllegalArgumentException("a throttle limit is negative");
        }
    }

    /** At vacuum_cost_page_miss and vacuum_cost_page_dirty. With no buffer pool there are no hits. */
    public static double cost(long pagesRead, long pagesDirtied) {
        return (double) (PAGE_READ_COST * pagesRead + PAGE_DIRTY_COST * pagesDirtied);
    }

    public boolean isLimited() {
        return costPerSecond > 0 || bytesPerSecond > 0;
    }
}
