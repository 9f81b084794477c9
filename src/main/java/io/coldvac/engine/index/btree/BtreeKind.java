package io.coldvac.engine.index.btree;

/** What a page is to the vacuum. */
enum BtreeKind {
    /** It stays as the scan left it. */
    IN_USE,
    /** A leaf that may be deleted and had no entries to begin with. */
    EMPTY,
    /** A leaf that may be deleted, and still holds its entries, all of them dead. */
    ALL_DEAD,
    /** A leaf that has lost its downlink but not yet its siblings. */
    HALF_DEAD,
    /** Deleted, but a snapshot may be older than that. */
    WAITING,
    /** Deleted, and ready for the free space map. */
    REUSABLE,
    /** All zero. */
    NEW
}
