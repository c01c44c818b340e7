"""Refusals: the one shape of error that REST and WebSocket both send."""

from typing import Self

from dataops_core.errors import UsageError
from dataops_core.worker import is_disk_full


class Refusal(Exception):
    """A request that was not carried out. The episode is as it was."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(status, code, message)
        self.status, self.code, self.message = status, code, message

    def __str__(self) -> str:
        return self.message

    @classmethod
    def invalid(cls, message: str) -> Self:
        return cls(422, "VALIDATION_ERROR", message)

    @classmethod
    def too_large(cls, what: str, limit: int, unit: str) -> Self:
        return cls(413, "TOO_LARGE", f"{what} is past this server's limit of {limit:,} {unit}.")

    @classmethod
    def full(cls, what: str) -> Self:
        return cls(429, "CAPACITY_REACHED", f"The server is at its limit of {what}. Try later.")

    @classmethod
    def of(cls, error: Exception) -> "Refusal":
        """What to tell the caller about any exception. An unforeseen one's text stays here."""
        if isinstance(error, Refusal):
            return error
        if isinstance(error, UsageError):
            return cls.invalid(str(error))
        if is_disk_full(error):
            return DiskFault.saying("The server's disk is full.")
        return cls(500, "EXECUTION_ERROR", "The server failed. Its log has the cause.")


class DiskFault(Refusal):
    @classmethod
    def saying(cls, message: str) -> Self:
        return cls(507, "DISK_ERROR", message)
