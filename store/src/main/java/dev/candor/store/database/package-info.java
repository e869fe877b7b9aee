/**
 * What differs between SQLite and PostgreSQL, and the opening, backing up and restoring of a store.
 */
@NullMarked
package dev.candor.store.database;

import org.jspecify.annotations.NullMarked;
