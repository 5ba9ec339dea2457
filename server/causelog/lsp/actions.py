"""Quick fixes as code actions."""

from lsprotocol import types

from causelog.ide.quick_fixes import Offer, RivalOffer, quick_fixes
from causelog.lsp.questions import RIVAL_COMMAND
from causelog.lsp.server import Server
from causelog.prose import plain

_QUICK_FIX = types.CodeActionKind.QuickFix


def code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    if not (document := server.document(uri)) or not _lets_the_user_choose(params.context):
        return []
    offers = quick_fixes(document, *server.translator.offsets(document.source, params.range))
    return [_action(server, uri, offer) for offer in offers]


def _lets_the_user_choose(context: types.CodeActionContext) -> bool:
    """Fixes are alternatives, and some state a belief, so none is applied in bulk or on save.

    An editor that is about to do so asks by itself, and for one kind of action.
    """
    is_automatic = context.trigger_kind == types.CodeActionTriggerKind.Automatic
    return context.only is None or (_QUICK_FIX in context.only and not is_automatic)


def _action(server: Server, uri: str, offer: Offer | RivalOffer) -> types.CodeAction:
    if isinstance(offer, RivalOffer):
        command = types.Command(
            title="Show a rival", command=RIVAL_COMMAND, arguments=[uri, offer.number]
        )
        return types.CodeAction(command.title, _QUICK_FIX, command=command)
    fix, sources, finding = offer
    return types.CodeAction(
        title=plain(fix.title),
        kind=_QUICK_FIX,
        diagnostics=finding and [server.translator.diagnostic(finding)],
        edit=server.translator.workspace_edit(fix.edits, sources),
    )
