@import dev.candor.web.words.Tone
@import java.util.List
<svg class="textures" aria-hidden="true"><defs>
  @for(Tone tone : List.of(Tone.KEPT, Tone.BAD, Tone.WAIT))
    <pattern id="texture-${tone.code()}" class="${tone.code()}" width="4" height="4" patternUnits="userSpaceOnUse" patternTransform="rotate(${tone == Tone.KEPT ? 45 : tone == Tone.BAD ? -45 : 0})"><rect width="4" height="4"/><path d="M2 0v4"/></pattern>
  @endfor
  @for(Tone tone : List.of(Tone.MOVED, Tone.SCATTERED))
    <pattern id="texture-${tone.code()}" class="${tone.code()}" width="5" height="5" patternUnits="userSpaceOnUse"><rect width="5" height="5"/><circle cx="2.5" cy="2.5" r="1.1"/></pattern>
  @endfor
</defs></svg>
