/** What the scheduler decided. Tables, launches, logs and metrics all derive from it. */
@NullMarked
package dev.candor.model.event;

import org.jspecify.annotations.NullMarked;
