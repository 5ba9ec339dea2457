"""The places where pygls has to be held to the specification."""

from concurrent.futures import Future
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest, JsonRpcServerNotInitialized
from pygls.protocol import LanguageServerProtocol, lsp_method


class Refused(JsonRpcException):
    """A request turned down for a reason that the user reads. The server has no fault to log."""

    CODE = types.LSPErrorCodes.RequestFailed.value


class Superseded(Refused):
    """A request about a text that has changed since."""

    CODE = types.LSPErrorCodes.ContentModified.value


class StrictProtocol(LanguageServerProtocol):
    """Answers every request, with the error that the specification names if it is out of turn."""

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls only logs a request that it cannot read, which leaves the editor waiting."""
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        if not method or not (error := self._out_of_turn(method)):
            super().handle_message(message)
        elif hasattr(message, "id"):
            self._send_response(message.id, error=error.to_response_error())

    def _out_of_turn(self, method: str) -> JsonRpcException | None:
        is_initialized = self._workspace is not None
        if method == types.EXIT:
            return None
        if self._shutdown:
            return JsonRpcInvalidRequest("The server has been shut down.")
        if method == types.INITIALIZE:
            return JsonRpcInvalidRequest("The server is initialized.") if is_initialized else None
        return None if is_initialized else JsonRpcServerNotInitialized("Send initialize first.")

    def _send_handler_result(self, future: Future[Any], *, msg_id: int | str) -> None:
        if not future.cancelled() and isinstance(error := future.exception(), Refused):
            self._request_futures.pop(msg_id, None)
            self._send_response(msg_id, error=error.to_response_error())
        else:
            super()._send_handler_result(future, msg_id=msg_id)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """pygls's own buffers are slow, and break lines at characters where editors do not.

        This is no generator, as pygls's is, because pygls keeps a future for each call of one.
        """
        self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE](params)
