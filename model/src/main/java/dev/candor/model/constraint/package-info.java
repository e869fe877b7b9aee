/** Rules on where a task may run, which any job may have. */
@NullMarked
package dev.candor.model.constraint;

import org.jspecify.annotations.NullMarked;
