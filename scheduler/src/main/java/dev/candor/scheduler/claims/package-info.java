/** Room that is held for particular tasks while their victims stop, or until their pods come. */
@NullMarked
package dev.candor.scheduler.claims;

import org.jspecify.annotations.NullMarked;
