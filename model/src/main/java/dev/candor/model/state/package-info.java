/** What the scheduler must find again after a restart. Each record is one narrow row. */
@NullMarked
package dev.candor.model.state;

import org.jspecify.annotations.NullMarked;
