from ..base import Base


class Ramp(Base):
    @staticmethod
    def export_steep() -> None:
        slope = 9

        print(slope)
        # That is all.

    @staticmethod
    def export() -> None:
        print("gentle")
