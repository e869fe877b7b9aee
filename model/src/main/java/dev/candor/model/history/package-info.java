/** What a cluster was asked to do in a period, and what came of it: the input of a replay. */
@NullMarked
package dev.candor.model.history;

import org.jspecify.annotations.NullMarked;
