package io.coldvac.engine.index.gin;

/** What a page is to the vacuum. */
enum GinKind {
    META,
    ENTRY,
    /** A page of a posting tree that stays as the scan left it. */
    DATA,
    /** A posting-tree leaf that may be deleted and had no TIDs to begin with. */
    EMPTY,
    /** A posting-tree leaf that may be deleted, and still holds its TIDs, all of them dead. */
    ALL_DEAD,
    PENDING,
    PENDING_WITH_DEAD,
    /** Deleted, but a snapshot may be older than that. */
    WAITING,
    /** Deleted or all zero, and ready for the free space map. */
    REUSABLE
}
