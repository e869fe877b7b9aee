/** Connections, statements and columns, on either database. */
@NullMarked
package dev.candor.store.sql;

import org.jspecify.annotations.NullMarked;
