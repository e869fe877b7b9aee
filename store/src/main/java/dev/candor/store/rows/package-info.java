/** Jobs, attempts and output, into rows and back. */
@NullMarked
package dev.candor.store.rows;

import org.jspecify.annotations.NullMarked;
