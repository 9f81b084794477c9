package io.coldvac.engine.heap;

/** What a pass does with a page's dead items. */
public enum DeadItems {
    /** They become LP_UNUSED. No index may have an entry for them. */
    FREE,
    /** They stay, or become, LP_DEAD. */
    KEEP,
    /** The page is left untouched until its indexes have been vacuumed. */
    DEFER
}
