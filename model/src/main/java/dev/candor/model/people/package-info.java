/** Users and their groups. */
@NullMarked
package dev.candor.model.people;

import org.jspecify.annotations.NullMarked;
