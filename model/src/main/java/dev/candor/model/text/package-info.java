/** Words for people, and JSON for programs. */
@NullMarked
package dev.candor.model.text;

import org.jspecify.annotations.NullMarked;
