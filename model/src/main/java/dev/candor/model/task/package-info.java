/** Lists of tasks, and what is sent to them. */
@NullMarked
package dev.candor.model.task;

import org.jspecify.annotations.NullMarked;
