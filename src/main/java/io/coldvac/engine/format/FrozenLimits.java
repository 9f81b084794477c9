package io.coldvac.engine.format;

/** The oldest ids that any database may still hold. PostgreSQL sets its wraparound limits from these at start. */
public record FrozenLimits(int oldestXid, int oldestXidDatabase, int oldestMultiXact, int oldestMultiXactDatabase) {}
