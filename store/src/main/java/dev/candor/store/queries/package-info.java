/** Reads of history. */
@NullMarked
package dev.candor.store.queries;

import org.jspecify.annotations.NullMarked;
