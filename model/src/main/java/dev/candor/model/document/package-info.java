/** YAML and JSON read into a tree that remembers lines, so that every refusal can name one. */
@NullMarked
package dev.candor.model.document;

import org.jspecify.annotations.NullMarked;
