/** Steps: commands and connections inside a running task. */
@NullMarked
package dev.candor.model.step;

import org.jspecify.annotations.NullMarked;
