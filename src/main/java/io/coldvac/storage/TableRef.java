package io.coldvac.storage;

/**
 * The table that a file belongs to, as a standby must know it to protect its readers.
 *
 * @param database 0 for a shared catalog
 * @param oid the heap's own OID, also for its indexes
 * @param catalog whether it is a system catalog or the TOAST table of one
 */
public record TableRef(int database, int oid, boolean catalog) {}
