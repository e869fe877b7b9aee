/** The tables that hold the truth: live state in narrow rows, and history beside it. */
@NullMarked
package dev.candor.store;

import org.jspecify.annotations.NullMarked;
