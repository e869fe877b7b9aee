/** Budgets of resource-hours, and what has been spent of them. */
@NullMarked
package dev.candor.model.budget;

import org.jspecify.annotations.NullMarked;
