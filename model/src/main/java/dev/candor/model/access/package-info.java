/** Who is asking. */
@NullMarked
package dev.candor.model.access;

import org.jspecify.annotations.NullMarked;
