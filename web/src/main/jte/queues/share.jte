@import dev.candor.web.draw.Scale
@import dev.candor.web.queues.QueueTree
@import dev.candor.web.words.Text
@param QueueTree.Share share
!{Scale scale = share.scale(); String name = share.resource(); long own = share.used() - share.borrowed();}
<span data-label="${name}"><b>${Text.amount(name, share.used())}</b>${share.borrowed() == 0 ? "" : share.borrowed() == share.used() ? ", all borrowed" : ", " + Text.amount(name, share.borrowed()) + " borrowed"}</span>
<svg class="quota" aria-hidden="true">
<rect class="track" width="100%"/><rect class="busy" width="${scale.visible(own)}"/>
@if(share.borrowed() > 0)
<rect class="wait" x="${scale.of(own)}" width="${scale.visible(share.borrowed())}"/>
@endif
@if(share.guarantee() > 0)
<rect class="guarantee" width="${scale.visible(share.guarantee())}"/>
@endif
@if(share.limit() != null)
<rect class="limit" x="${scale.of(share.limit())}"/>
@endif
</svg>
<small class="list">@if(share.guarantee() > 0)<span>guarantee ${Text.amount(name, share.guarantee())}</span>@endif @if(share.limit() != null)<span>limit ${Text.amount(name, share.limit())}</span>@endif</small>
