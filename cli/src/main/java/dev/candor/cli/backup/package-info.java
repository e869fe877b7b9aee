/** Backing a store up, restoring it, and moving it to PostgreSQL. */
@NullMarked
package dev.candor.cli.backup;

import org.jspecify.annotations.NullMarked;
