/** What has been spent of each budget, and what is held for tasks that run. */
@NullMarked
package dev.candor.scheduler.budget;

import org.jspecify.annotations.NullMarked;
